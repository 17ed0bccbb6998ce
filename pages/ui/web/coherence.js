// The two ways in which a navigator can get its arrival wrong.
CONCEPTS.false_arrival = ["purple", "solid", "diamond"];
CONCEPTS.missed_arrival = ["gold", "solid", "triangle"];
