def section(study):
    return None
