"""Tests of a network's world model: is it readable, used, and coherent?"""
