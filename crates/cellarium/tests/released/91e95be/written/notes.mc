[M2] (cellarium)
#R B36/S23
#G 12
#C Name: Glider and block
#C Author: Zoë Example
#C The first comment.
#C A second one: café, 10 × 3.
$$$$$$....*$.....*$
...***$
4 0 1 0 2
$$$$$$...**$...**$
4 4 0 0 0
5 0 0 3 5
