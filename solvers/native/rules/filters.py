def sifted(frame, clause, items):
    return items
