import core  # noqa: F401 (first, so that parallel imports cannot deadlock)
from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons.teachers import views as teachers

MENU = {"title": "For teachers", "place": 18, "beside": "home"}
LESSON = Lesson(
    path="teachers",
    question="How do I teach this in two classes?",
    intro="By the end, students can say how far a model can be trusted, and what it takes to show "
    "that a network has one. They need vectors and probabilities; code is optional.",
    group="teachers",
    worlds=None,
    live=("seed",),
    views=(
        View("plan", "Class 1", teachers.first_class),
        View("second", "Class 2", teachers.second_class),
        View("homework", "Homework", teachers.homework, ("seed",)),
        View("key", "Answer key", teachers.answer_key, ("seed",)),
    ),
)

if __name__ == "__main__":
    show(LESSON)
