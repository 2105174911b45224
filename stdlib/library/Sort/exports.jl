# `Base.Sort` offers Base's sorting to code that names it by this module.

export sort, sort!, sortperm, sortperm!, partialsort, partialsort!, partialsortperm, partialsortperm!
export issorted, insorted, searchsorted, searchsortedfirst, searchsortedlast
export Algorithm, InsertionSort, MergeSort, QuickSort, PartialQuickSort, DEFAULT_STABLE, DEFAULT_UNSTABLE
