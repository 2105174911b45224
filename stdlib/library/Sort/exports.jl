# `Base.Sort` offers Base's sorting to code that names it by this module.

export sort, sort!, sortperm, issorted, searchsortedfirst, searchsortedlast
export Algorithm, InsertionSort, MergeSort, QuickSort, DEFAULT_STABLE, DEFAULT_UNSTABLE
