# Every table and figure, on small simulations and igraph's karate club. Nothing is downloaded.
networks: [karate]

graphs:
  bundled_karate: true

simulations:
  vertices: 200
  replicates: 5
  samples: 200
  ks: [2, 5, 10, 25, 50, 100, 160]
  figure1:
    - {model: gnp, probability: 0.1}
    - {model: gnp, probability: 0.5}
    - {model: watts_strogatz, neighbours: 10, rewiring: 0.05}
  figure2:
    - {model: gnm, edges_per_vertex: 5}
    - {model: preferential_attachment, edges_per_vertex: 5, power: 1}
    - {model: gnm, edges_per_vertex: 10}
    - {model: watts_strogatz, neighbours: 10, rewiring: 0.05}

matching:
  p: [0.01, 0.1, 0.316228]
  replicates: 10

theory:
  vertices: 30
  exact_vertices: 8
  replicates: 2
  blind_replicates: 1

beyond:
  p: [0.01, 0.1]
  by_network:
    karate: {replicates: 2}

graphons:
  replicates: 2
  convergence: {vertices: [30, 60]}
  consistency: {vertices: [50, 100]}
  privacy: {vertices: 400, degree: 60, epsilons: [1, 10]}
  reidentification: {vertices: 60, degree: 15}
