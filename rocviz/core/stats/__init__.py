"""What a sample can and cannot show: intervals, tests and estimates."""
