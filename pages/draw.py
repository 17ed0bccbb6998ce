from pages.ui.frame import show
from pages.ui.lesson import Lesson, View
from pages.ui.lessons import draw

LESSON = Lesson(
    path="draw",
    question="What world should it learn?",
    intro="Pick a brush and drag. By keyboard, the arrows move, Space paints, and Shift with an "
    "arrow draws a line. Every lesson can use this world, and the link keeps it.",
    worlds=None,
    views=(View("editor", "Editor", draw.editor),),
    limits="Walls block a move. Holes and goals end an episode, and the wanderer starts again. "
    "The three colors matter only to a network that has to work out where it is from the floor; "
    "the memory ignores them. Tap the start with the Start brush to remove it.",
)

if __name__ == "__main__":
    show(LESSON)
