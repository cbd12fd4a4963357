# A rule that reads the whole graph: of the vertices that may leave, only the lightest do.
# Each gives its weight to its lightest neighbour.
def list_moves(g, v):
    if g.is_cut_vertex(v):
        return []
    weight = g.label(v)
    for u in g.survivors():
        if g.label(u) < weight and not g.is_cut_vertex(u):
            return []
    receiver = min(g.neighbors(v), key = g.label)
    return [move(weight, {receiver: g.label(receiver) + weight})]
