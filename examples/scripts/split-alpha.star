# A vertex may leave if the rest stay connected, and its neighbours share its weight equally.
# A leaf leaves at the rate of its weight, and any other vertex at alpha times that rate.
ALPHA = param("alpha", 1)

def list_moves(g, v):
    if g.is_cut_vertex(v):
        return []
    weight, receivers = g.label(v), g.neighbors(v)
    rate = weight if len(receivers) == 1 else ALPHA * weight
    return [move(rate, {u: g.label(u) + weight / len(receivers) for u in receivers})]
