# Leaf removal on a tree, with alpha added to each rate.
ALPHA = param("alpha", 0)

def list_moves(g, v):
    if g.degree(v) != 1:
        return []
    receiver = g.neighbors(v)[0]
    return [move(g.label(v) + ALPHA, {receiver: g.label(receiver) + g.label(v)})]
