"""The ideal observer in visual search (sections 3.4.3 to 3.4.6).

A display has n items. Distractors follow P_B; on half the trials one item follows P_A instead.
L = P_A(x)/P_B(x) is an item's likelihood ratio, and l = ln L.
"""
