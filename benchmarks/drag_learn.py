"""Drag to paint in each lesson, timed as in `benchmarks.drag`."""

import time

from benchmarks.drag import COLUMNS, drag_to_paint, summary
from benchmarks.harness import print_table
from rocviz.ui.learn.content import lesson_content
from rocviz.ui.learn.lessons import LESSONS
from rocviz.ui.learn.lessons.example import made_up
from tests.browser import driver

PROJECTOR = {"width": 1280, "height": 720}
DRAGS = [  # lesson, slider, and the state in which its picture has the most to draw
    (1, "threshold", ""),
    (2, "step", ""),
    (3, "prior", ""),
    (4, "prior", "metric=mcc"),
    (5, "prior", "view=cost"),
    (5, "prior", "view=pr"),
    (6, "low", ""),
    (7, "size", "draws=20"),
]


def lesson_times(browser, server, lesson, slider, state):
    page = driver.new_page(browser, PROJECTOR)
    page.goto(f"{server}/learn?lesson={lesson}&present=1&{state}")
    page.wait_for_selector('.live[data-settled="true"]')
    times = drag_to_paint(page, f'input[name="{slider}"]', ".lesson-moving")
    page.context.close()
    return times


def content_cost(number):
    times = []
    for _visitor in range(2):
        start = time.process_time()
        content = lesson_content(number, made_up())
        times.append(1000 * (time.process_time() - start))
    return number, len(content) / 1000, *times


def main():
    with driver.chromium() as browser, driver.serving() as server:
        print_table(
            ("lesson", "slider", "state", *COLUMNS),
            ((*drag, *summary(lesson_times(browser, server, *drag))) for drag in DRAGS),
        )
    header = ("lesson", "content kB", "CPU ms, first visitor", "CPU ms, later visitors")
    print_table(header, map(content_cost, LESSONS))


if __name__ == "__main__":
    main()
