"""The mathematics, as small functions on arrays. Logs are natural.

Equation numbers refer to chapter 3 of Yuille, Coughlan, Kersten and Schrater.
"""
