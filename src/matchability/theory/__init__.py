"""An experiment for each result in Sections 2 to 4 of Arroyo et al."""
