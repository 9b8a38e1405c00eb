"""How well emplot reads, measured through its command against labelled data. Each task is a module with `measure`."""
