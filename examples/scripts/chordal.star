# The uniform election on chordal graphs (docs/proof.md). A label is a rate, which is 0 while a vertex is inactive.
def get_initial_label(g, v):
    return 1 if g.is_simplicial(v) else 0

def is_simplicial_without(g, u, removed):
    others = [w for w in g.neighbors(u) if w != removed]
    return all([g.has_edge(a, b) for a in others for b in others if a < b])

# The total size of the removed components that are adjacent to the twins, once v is removed too.
def count_adjacent_removed(g, twins, v):
    reached, stack = set(), list(twins)
    while stack:
        for u in g.initial_neighbors(stack.pop()):
            if u not in reached and (u == v or not g.is_alive(u)):
                reached.add(u)
                stack.append(u)
    return len(reached)

def list_moves(g, v):
    rate = g.label(v)
    if rate == 0:
        return []
    simplicial = [u for u in g.neighbors(v) if is_simplicial_without(g, u, v)]
    if not simplicial:
        return [move(rate)]
    first = simplicial[0]
    twins = [first] + [u for u in g.neighbors(first) if u != v and is_simplicial_without(g, u, v)]
    resets = {u: 1 for u in twins if g.label(u) > 0}
    candidates = [u for u in simplicial if g.label(u) == 0]
    if not candidates:
        return [move(rate, resets, name = "reset")]
    new_rate = 1 + count_adjacent_removed(g, twins, v)
    return [move(rate / len(candidates), resets | {u: new_rate}, name = "activate") for u in candidates]
