"""The tables of a run. Every module here is searched for them; ../view.py shows how to declare one."""
