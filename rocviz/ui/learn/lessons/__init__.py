"""The lessons of Learn, in order.

Each has a module here, its words in `assets/lessons`, and its picture in `assets/live/lessons`.
"""

from rocviz.ui.learn.lessons import cost_space, hull, isometrics, lines, oracle, scores, uncertain

LESSONS = {
    number: module.LESSON
    for number, module in enumerate(
        (scores, hull, lines, isometrics, cost_space, uncertain, oracle), start=1
    )
}
