"""Users' estimators and methods: finding, fingerprinting, feeding and fitting them."""
