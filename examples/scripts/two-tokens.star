# Two survivors hold a token each, and only they are active. When one leaves, the other's rate becomes 1, and a random
# partner takes the free token at the rate 1 + (the number of removed vertices). A partner is a vertex that can leave
# without disconnecting the rest, both before and after the other holder does.
#
# The election is uniform on every connected graph that we tried, but each move reads and relabels the whole graph.
#
# A label is (the initial vertex count, the rate). The rate is 0 without a token.
UNDEALT = -1  # the rate before the first move, which also chooses the first two holders

def get_initial_label(g, v):
    return (len(g.survivors()), UNDEALT)

def get_rate(g, v):
    return g.label(v)[1]

def is_connected_without(g, excluded):
    rest = [u for u in g.survivors() if u not in excluded]
    reached, stack = set(rest[:1]), rest[:1]
    while stack:
        for u in g.neighbors(stack.pop()):
            if u not in excluded and u not in reached:
                reached.add(u)
                stack.append(u)
    return len(reached) == len(rest)

# The partners of holder, once the vertices in leaving are removed.
def list_partners(g, holder, leaving):
    return [
        u
        for u in g.survivors()
        if u != holder and u not in leaving
        if is_connected_without(g, leaving + [u]) and is_connected_without(g, leaving + [u, holder])
    ]

# The moves that remove v at this total rate, while holder has the other token.
def list_removals(g, v, holder, rate):
    vertex_count = g.label(v)[0]
    labels = {u: (vertex_count, 0) for u in g.survivors() if u != v}
    labels[holder] = (vertex_count, 1)
    partners = list_partners(g, holder, [v])
    if not partners:
        return [move(rate, labels)]
    removed_count = vertex_count - len(g.survivors()) + 1
    return [move(rate / len(partners), labels | {u: (vertex_count, 1 + removed_count)}) for u in partners]

# The first two holders are a uniformly random pair of partners, each at the rate 1.
def list_first_removals(g, v):
    pair_count = sum([len(list_partners(g, u, [])) for u in g.survivors() if not g.is_cut_vertex(u)]) / 2
    return [m for holder in list_partners(g, v, []) for m in list_removals(g, v, holder, 1 / pair_count)]

def list_moves(g, v):
    rate = get_rate(g, v)
    if rate == 0 or g.is_cut_vertex(v):
        return []
    if rate == UNDEALT:
        return list_first_removals(g, v)
    holders = [u for u in g.survivors() if u != v and get_rate(g, u) > 0]
    return list_removals(g, v, holders[0], rate)
