"""Running a study: the runner, its workers, the store and the queue."""
