# Leaf removal on a tree: a leaf is removed at the rate of its weight, which its neighbour receives.
def list_moves(g, v):
    if g.degree(v) != 1:
        return []
    receiver = g.neighbors(v)[0]
    return [move(g.label(v), {receiver: g.label(receiver) + g.label(v)})]
