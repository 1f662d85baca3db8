"""The experiments of Adhya et al. (2024) and Shamanta et al. (2015)."""
