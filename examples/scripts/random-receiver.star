# Any vertex may leave if the rest stay connected. One neighbour, chosen at random, receives its weight.
def list_moves(g, v):
    if g.is_cut_vertex(v):
        return []
    weight, receivers = g.label(v), g.neighbors(v)
    return [move(weight / len(receivers), {u: g.label(u) + weight}) for u in receivers]
