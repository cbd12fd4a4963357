# Only the rate of vertex 0 among the last three survivors depends on alpha. Nearly all
# the arithmetic is then on constants, which is the best case for Storm.
ALPHA = param("alpha", 1)

def list_moves(g, v):
    if g.is_cut_vertex(v):
        return []
    return [move(ALPHA if v == 0 and len(g.survivors()) <= 3 else 1)]
