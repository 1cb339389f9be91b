"""Tests of whether allele counts fit Ewens's law."""
