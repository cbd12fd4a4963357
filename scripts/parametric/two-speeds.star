# A leaf has the rate alpha, and any other vertex that is not a cut vertex has the rate 1. Few exit rates differ.
ALPHA = param("alpha", 1)

def list_moves(g, v):
    if g.is_cut_vertex(v):
        return []
    return [move(ALPHA if g.degree(v) == 1 else 1)]
