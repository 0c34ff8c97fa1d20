"""Concept trees, their distance and communities: the published method.

Al Alshaikh, Uchyigit and Evans, KDIR 2017, doi 10.5220/0006502900910101.
"""
