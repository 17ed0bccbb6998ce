"""Small files that show each format on Your own data."""

# Name in links: (label, text).
EXAMPLES = {
    "maze": (
        "A typed maze",
        "###########\n#S..#.....#\n###.#.###.#\n#...#...#.#\n#.#####.#.#\n#.......#G#\n###########\n",
    ),
    "matrix": ("A 0/1 matrix", "0,0,0,1,0,0\n1,1,0,1,0,1\n0,0,0,0,0,0\n0,1,1,1,1,0\n0,0,0,1,0,0\n"),
    "lake": ("A FrozenLake map", "SFFFH\nFHFFF\nFFFHF\nHFFFF\nFFHFG\n"),
    "pacman": ("A Pacman layout", "%%%%%%%%%\n%P  .  o%\n% %% %% %\n%.  G  .%\n%%%%%%%%%\n"),
    "unclear": (
        "A maze with a stray symbol",
        "#########\n#S..#..X#\n#.#.#.#.#\n#.#...#.#\n#########\n",
    ),
    "table": (
        "A table of probabilities",
        "state,action,next_state,prob\n"
        "charged,work,charged,0.7\ncharged,work,low,0.3\ncharged,wait,charged,1\n"
        "low,work,low,0.6\nlow,work,flat,0.4\nlow,charge,charged,1\nflat,charge,low,1\n",
    ),
    "samples": (
        "A log of samples",
        "s,a,r,sp\n1,right,0,2\n2,right,0,3\n3,left,0,2\n2,left,0,1\n1,right,0,2\n2,right,0,3\n"
        "3,right,1,4\n4,left,0,3\n3,left,0,2\n2,right,0,2\n2,right,0,3\n3,right,1,4\n",
    ),
    "graph": (
        "An automaton in Graphviz",
        "digraph turnstile {\n  start [shape=point]\n  start -> locked\n"
        "  locked -> open [label=coin]\n  locked -> locked [label=push]\n"
        "  open -> open [label=coin]\n  open -> locked [label=push]\n}\n",
    ),
    "actions": ("A column for each action", "state,0,1\n->even,even,odd\nodd,odd,even\n"),
    "markov": ("A Markov matrix", ",sun,rain\nsun,0.9,0.1\nrain,0.5,0.5\n"),
    "steps": (
        "A walk, one step to a row",
        "episode,row,col,action\n1,0,0,right\n1,0,1,down\n1,1,1,right\n1,1,2,\n"
        "2,0,0,down\n2,1,0,right\n2,1,1,up\n2,0,1,left\n2,0,0,\n",
    ),
}
