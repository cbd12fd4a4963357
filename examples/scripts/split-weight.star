# A vertex whose neighbours form a clique may leave. Each of them receives an equal part of its weight.
def list_moves(g, v):
    if not g.is_simplicial(v):
        return []
    weight, receivers = g.label(v), g.neighbors(v)
    return [move(weight, {u: g.label(u) + weight / len(receivers) for u in receivers})]
