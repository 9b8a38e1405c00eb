"""GraphML, for Gephi, Cytoscape, yEd and igraph."""

from io import BytesIO

import networkx as nx

from emplot.model.plot import Plot
from emplot.output.export.xml import xml_safe
from emplot.output.graphs import GraphName, to_networkx


def graphml(plot: Plot, name: GraphName) -> str:
    graph = to_networkx(plot, name)
    for attributes in (graph.graph, *graph.nodes.values(), *graph.edges.values()):
        attributes.update({key: xml_safe(value) for key, value in attributes.items() if isinstance(value, str)})
    written = BytesIO()
    nx.write_graphml(graph, written, infer_numeric_types=True)
    # networkx spells truth values as Python does, and Java's readers want XML Schema's.
    return written.getvalue().decode().replace(">True</data>", ">true</data>").replace(">False</data>", ">false</data>")
