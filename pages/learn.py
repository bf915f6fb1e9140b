"""Learn: short lessons on ROC space and isometrics, and the glossary."""

from rocviz.ui.learn.view import example_form, glossary_view, lesson_view

lesson_view()
example_form()
glossary_view()
