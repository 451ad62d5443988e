"""Tables, figures and the HTML page of a run. `view.py` says how a table or figure is declared."""
