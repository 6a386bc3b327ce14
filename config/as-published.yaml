# What the authors ran, where that differs from their text. docs/reproduction.md lists the reasons.
graphs:
  as_published: true

simulations:
  figure2:
    - {model: gnm, edges_per_vertex: 5}
    - {model: watts_strogatz, neighbours: 5, rewiring: 0.05}
    - {model: watts_strogatz, neighbours: 5, rewiring: 0.7}
    - {model: preferential_attachment, edges_per_vertex: 5, power: 1}
    - {model: preferential_attachment, edges_per_vertex: 5, power: 2}
    - {model: gnm, edges_per_vertex: 20}
    - {model: watts_strogatz, neighbours: 20, rewiring: 0.05}
    - {model: watts_strogatz, neighbours: 20, rewiring: 0.7}
    - {model: preferential_attachment, edges_per_vertex: 20, power: 1}
    - {model: preferential_attachment, edges_per_vertex: 20, power: 2}

shuffles:
  samples: 500
  # Their bounds are single sampled minima. The comparison needs the range of many.
  replicates: 100

matching:
  limits:
    arxiv: {replicates: 10, max_iter: 3}
