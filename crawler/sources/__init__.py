"""What can be asked: criteria in, pages of records out.

`base.Source` is the interface, and `kinds` picks the class for a catalogued form.
"""
