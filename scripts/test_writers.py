"""Reads what networkx, pandas and NumPy write. Each file gives the right graph, or an error with its cause."""

import json
from functools import partial

import networkx
import numpy
import pandas
import pytest

# The five-vertex counterexample, in axial coordinates.
POINTS = [(0, 0), (1, -1), (1, 0), (2, -2), (2, -1)]
EDGES = [(0, 1), (0, 2), (1, 2), (1, 3), (1, 4), (2, 4), (3, 4)]
WEIGHTS = [3, 1, 4, 1, 5]
LABELS = {
    "points": POINTS,
    "numbers": [0, 1, 2, 3, 4],
    "names": ["a", "b", "Erdős", "d", "e"],
}
UNSUPPORTED = "is not a supported format; the supported formats are points, edges, picture, adjlist, json, graphml, dot"
NOT_TEXT = "the file is not plain text"
POINTS_OR_EDGES = "or a numbered edge list (add the header source,target, or use --input-format edges)"
POINT_OR_HEADER = "or pandas' default header (replace it with x,y or source,target)"
NEEDS_HEADER = "other columns need a header such as x,y,weight or source,target,weight"
NEEDS_ADJLIST = "--input-format adjlist"
UNSUPPORTED_JSON = 'expected an array of points, edges or records, or a node-link object with "nodes" and "edges"'


def create_graph(labels, edges=EDGES):
    graph = networkx.Graph()
    graph.add_nodes_from(labels)
    graph.add_edges_from(((labels[u], labels[v]) for u, v in edges), weight=2.5)
    return graph


def solve_file(tggsolve, name, *flags):
    """Returns the edge count and each vertex's record. Under a constant rate these depend on the graph's structure."""
    result = tggsolve.read_json("exact", name, "--rate", "constant", *flags)
    return result["edges"], sorted(result["probabilities"], key=str)


def solve_reference(tggsolve, graph):
    """Solves graph from node-link JSON that no library wrote, and checks that its vertices and edges were read."""
    nodes = [{"id": vertex, **attributes} for vertex, attributes in graph.nodes(data=True)]
    edges = [{"source": source, "target": target} for source, target in graph.edges]
    (tggsolve.directory / "reference.json").write_text(json.dumps({"nodes": nodes, "edges": edges}))
    edge_count, vertices = solve_file(tggsolve, "reference.json")
    assert edge_count == len(edges)
    weight_by_label = {v["name"] if "name" in v else str((v["x"], v["y"])): v.get("weight") for v in vertices}
    assert weight_by_label == {str(vertex): weight for vertex, weight in graph.nodes(data="weight")}
    return edge_count, vertices


def assert_outcome(tggsolve, name, graph, expected_error):
    if expected_error is None:
        assert solve_file(tggsolve, name) == solve_reference(tggsolve, graph)
        return
    process = tggsolve.run_process("exact", name)
    assert process.returncode == 2
    assert name in process.stderr
    assert expected_error in " ".join(process.stderr.split())


def get_expected_error(errors, kind):
    return errors if isinstance(errors, str) else errors.get(kind)


def create_json_writer(convert):
    return lambda graph, path: path.write_text(json.dumps(convert(graph)))


def create_print_writer(convert):
    return lambda data, path: path.write_text(f"{convert(data)}\n")


def write_edge_frame(graph, path, **options):
    networkx.to_pandas_edgelist(graph).to_csv(path, **options)


# By file name: the writer, and the error for every kind of label or for some kinds.
NETWORKX_WRITERS = {
    "data.edgelist": (networkx.write_edgelist, {}),
    "data.txt": (networkx.write_edgelist, {}),
    "plain.edgelist": (partial(networkx.write_edgelist, data=False), {}),
    "plain.txt": (partial(networkx.write_edgelist, data=False), {"numbers": POINTS_OR_EDGES}),
    "commas.csv": (partial(networkx.write_edgelist, delimiter=","), {}),
    "tabs.tsv": (partial(networkx.write_edgelist, delimiter="\t", data=False), {"numbers": POINT_OR_HEADER}),
    "weighted.edgelist": (networkx.write_weighted_edgelist, {}),
    "weighted.txt": (networkx.write_weighted_edgelist, {"numbers": NEEDS_HEADER}),
    "graph.edgelist.gz": (networkx.write_edgelist, NOT_TEXT),
    "graph.adjlist": (networkx.write_adjlist, {}),
    "commas.adjlist": (partial(networkx.write_adjlist, delimiter=","), {}),
    "adjacency.txt": (networkx.write_adjlist, NEEDS_ADJLIST),
    "multiline.adjlist": (networkx.write_multiline_adjlist, UNSUPPORTED),
    "multiline.txt": (networkx.write_multiline_adjlist, UNSUPPORTED),
    "lxml.graphml": (networkx.write_graphml_lxml, {}),
    "etree.xml": (networkx.write_graphml_xml, {}),
    "pydot.dot": (networkx.nx_pydot.write_dot, {}),
    "agraph.gv": (networkx.nx_agraph.write_dot, {}),
    "dot.txt": (networkx.nx_agraph.write_dot, {}),
    "node-link.json": (create_json_writer(networkx.node_link_data), {}),
    "links.json": (create_json_writer(partial(networkx.node_link_data, edges="links")), {}),
    "edges.json": (create_json_writer(lambda graph: list(graph.edges(data=True))), {}),
    "adjacency.json": (create_json_writer(networkx.adjacency_data), UNSUPPORTED_JSON),
    "cytoscape.json": (create_json_writer(networkx.cytoscape_data), UNSUPPORTED_JSON),
    "edge-view.txt": (create_print_writer(lambda graph: graph.edges), {"numbers": POINTS_OR_EDGES}),
    "edge-data-view.txt": (create_print_writer(lambda graph: graph.edges(data=True)), {}),
    "edge-repr.txt": (create_print_writer(lambda graph: repr(graph.edges)), {"numbers": POINTS_OR_EDGES}),
    "dict-of-lists.txt": (create_print_writer(networkx.to_dict_of_lists), UNSUPPORTED),
    "edge-frame.csv": (write_edge_frame, {}),
    "edge-frame.tsv": (partial(write_edge_frame, sep="\t", index=False), {}),
    "edge-frame.json": (lambda graph, path: networkx.to_pandas_edgelist(graph).to_json(path, orient="records"), {}),
    "edge-frame.txt": (create_print_writer(networkx.to_pandas_edgelist), {}),
    "edge-frame.md": (lambda graph, path: networkx.to_pandas_edgelist(graph).to_markdown(path), {}),
    "matrix.csv": (lambda graph, path: networkx.to_pandas_adjacency(graph, weight=None).to_csv(path), UNSUPPORTED),
    "matrix.txt": (lambda graph, path: numpy.savetxt(path, networkx.to_numpy_array(graph, weight=None)), UNSUPPORTED),
    "graph.gml": (partial(networkx.write_gml, stringizer=str), UNSUPPORTED),
    "graph.gexf": (networkx.write_gexf, UNSUPPORTED),
    "graph.net": (networkx.write_pajek, UNSUPPORTED),
}


@pytest.mark.parametrize("label_kind", LABELS)
@pytest.mark.parametrize("name", NETWORKX_WRITERS)
def test_networkx_writer(tggsolve, name, label_kind):
    write_graph, errors = NETWORKX_WRITERS[name]
    graph = create_graph(LABELS[label_kind])
    write_graph(graph, tggsolve.directory / name)
    assert_outcome(tggsolve, name, graph, get_expected_error(errors, label_kind))


@pytest.mark.parametrize("name", ["graph.g6", "graph.s6", "graph.txt"])
@pytest.mark.parametrize("has_header", [True, False])
def test_networkx_graph6(tggsolve, name, has_header):
    graph = create_graph(LABELS["numbers"])
    write_graph = networkx.write_sparse6 if name.endswith(".s6") else networkx.write_graph6
    write_graph(graph, tggsolve.directory / name, header=has_header)
    assert_outcome(tggsolve, name, graph, None)


@pytest.mark.parametrize("label_kind", LABELS)
@pytest.mark.parametrize("name", ["lxml.graphml", "etree.xml", "pydot.dot", "agraph.gv", "node-link.json"])
def test_networkx_node_weights(tggsolve, name, label_kind):
    labels = LABELS[label_kind]
    graph = create_graph(labels, edges=[(0, 1), (0, 2), (1, 3), (2, 4)])
    networkx.set_node_attributes(graph, dict(zip(labels, WEIGHTS, strict=True)), "weight")
    write_graph, _ = NETWORKX_WRITERS[name]
    write_graph(graph, tggsolve.directory / name)
    assert_outcome(tggsolve, name, graph, None)


Frame = pandas.DataFrame
FRAME_KINDS = ["points", "floats", "unnamed", "weights", "edges"]
# By file name: the writer, and the error for every kind of frame or for some kinds.
PANDAS_WRITERS = {
    "index.csv": (Frame.to_csv, {}),
    "plain.csv": (partial(Frame.to_csv, index=False), {"unnamed": POINT_OR_HEADER}),
    "no-header.csv": (
        partial(Frame.to_csv, index=False, header=False),
        {"weights": NEEDS_HEADER, "edges": POINT_OR_HEADER},
    ),
    "index-no-header.csv": (
        partial(Frame.to_csv, header=False),
        dict.fromkeys(FRAME_KINDS, NEEDS_HEADER) | {"weights": "the edge from (0,0) to (0,3) is not on the grid"},
    ),
    "r-style.csv": (partial(Frame.to_csv, index_label=False), {"unnamed": NEEDS_HEADER}),
    "european.csv": (partial(Frame.to_csv, sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n"), {}),
    "quoted.csv": (partial(Frame.to_csv, quoting=1), {}),
    "utf16.tsv": (partial(Frame.to_csv, sep="\t", encoding="utf-16"), {}),
    "spaces.txt": (partial(Frame.to_csv, sep=" ", index=False), {}),
    "string.txt": (Frame.to_string, {"unnamed": NEEDS_HEADER}),
    "string-no-index.txt": (partial(Frame.to_string, index=False), {}),
    "table.md": (Frame.to_markdown, {"unnamed": NEEDS_HEADER}),
    "table.tex": (Frame.to_latex, UNSUPPORTED),
    "records.json": (
        partial(Frame.to_json, orient="records"),
        {"unnamed": "expected x and y, q and r, or source and target"},
    ),
    "values.json": (partial(Frame.to_json, orient="values"), {"weights": NEEDS_HEADER, "edges": POINTS_OR_EDGES}),
    "columns.json": (Frame.to_json, UNSUPPORTED_JSON),
    "index.json": (partial(Frame.to_json, orient="index"), UNSUPPORTED_JSON),
    "split.json": (partial(Frame.to_json, orient="split"), UNSUPPORTED_JSON),
    "table.json": (partial(Frame.to_json, orient="table"), UNSUPPORTED_JSON),
    "lines.jsonl": (partial(Frame.to_json, orient="records", lines=True), UNSUPPORTED),
    "table.html": (Frame.to_html, UNSUPPORTED),
    "table.xml": (lambda frame, path: frame.rename(columns=lambda name: f"c{name}").to_xml(path), UNSUPPORTED),
    "table.xlsx": (Frame.to_excel, NOT_TEXT),
    "table.parquet": (Frame.to_parquet, NOT_TEXT),
    "table.pickle": (Frame.to_pickle, NOT_TEXT),
    "savetxt.txt": (lambda frame, path: numpy.savetxt(path, frame, header=" ".join(map(str, frame.columns))), {}),
    "array.txt": (create_print_writer(Frame.to_numpy), {"weights": NEEDS_HEADER, "edges": POINTS_OR_EDGES}),
    "array-repr.txt": (
        create_print_writer(lambda frame: repr(frame.to_numpy())),
        {"weights": NEEDS_HEADER, "edges": POINTS_OR_EDGES},
    ),
}


def create_frame(frame_kind):
    """Returns a frame and the graph that it holds."""
    graph = create_graph(POINTS)
    frame = Frame(POINTS, columns=["x", "y"])
    match frame_kind:
        case "floats":
            frame = frame.astype(float)
        case "unnamed":
            frame = Frame(POINTS)
        case "weights":
            frame["weight"] = WEIGHTS
            networkx.set_node_attributes(graph, dict(zip(POINTS, WEIGHTS, strict=True)), "weight")
        case "edges":
            frame = Frame(EDGES, columns=["source", "target"])
            graph = create_graph(LABELS["numbers"])
    return frame, graph


@pytest.mark.parametrize("frame_kind", FRAME_KINDS)
@pytest.mark.parametrize("name", PANDAS_WRITERS)
def test_pandas_writer(tggsolve, name, frame_kind):
    write_frame, errors = PANDAS_WRITERS[name]
    frame, graph = create_frame(frame_kind)
    write_frame(frame, tggsolve.directory / name)
    if frame_kind == "unnamed" and name in ("spaces.txt", "string-no-index.txt"):
        # These are ordinary point lists whose first row is "0 1". The manual states this limit.
        graph.add_edges_from([((0, 1), (0, 0)), ((0, 1), (1, 0))])
    assert_outcome(tggsolve, name, graph, get_expected_error(errors, frame_kind))
