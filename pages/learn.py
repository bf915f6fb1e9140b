"""Learn: short lessons on ROC space and isometrics, and the glossary."""

from rocviz.ui.learn.view import glossary_view, lesson_view

lesson_view()
glossary_view()
