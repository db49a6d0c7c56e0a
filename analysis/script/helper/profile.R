# R reads this in place of the user's profile, which it reads in turn, so that renv works.
local({
  own <- Sys.getenv("DRIFTPRESS_PROFILE")
  if (nzchar(own)) Sys.setenv(R_PROFILE_USER = own) else Sys.unsetenv("R_PROFILE_USER")
  # The larger first heap is for this process alone, and not for each worker of a cluster.
  if (nzchar(Sys.getenv("DRIFTPRESS_HEAP"))) Sys.unsetenv(c("DRIFTPRESS_HEAP", "R_NSIZE"))
  for (profile in utils::head(Filter(file.exists, if (nzchar(own)) own else c(".Rprofile", "~/.Rprofile")), 1L)) {
    source(profile)
  }
  recorder <- new.env(parent = baseenv())
  source(file.path(Sys.getenv("DRIFTPRESS_RUN"), "recorder.R"), local = recorder, keep.source = FALSE)
  recorder$start(Sys.getenv("DRIFTPRESS_SCRIPT"))
})
