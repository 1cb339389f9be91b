"""One likelihood a file, in balls. `base.Likelihood` lists what each must supply."""
