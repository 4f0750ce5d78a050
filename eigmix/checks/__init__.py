"""Checks of a finished fit: does the model fit, and did the prior drive the result?"""
