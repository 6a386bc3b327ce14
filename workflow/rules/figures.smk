# The paper's figures, each drawn from one table.

plotting = stage("plot.py", "figure.pdf", "figure.png", local=True)
