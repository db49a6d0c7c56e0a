# Reports what an R script does, as the lines of JSON that event.go reads.
# A build loads it into an environment of its own, before the script starts.

folder <- Sys.getenv("DRIFTPRESS_RUN")
overrides <- read.dcf(file.path(folder, "overrides"), keep.white = TRUE)
most_cells <- 200000
state <- list2env(list(main = -1L, script = "", statement = 1L, held = list(), plots = 0L))

# JSON

quoted <- function(x, start = "\"") {
  x <- as.character(x)
  # Bytes that are valid UTF-8 are taken as such, whatever the locale.
  latin <- Encoding(x) == "latin1"
  x[latin] <- enc2utf8(x[latin])
  if (length(other <- which(!validUTF8(x)))) {
    converted <- iconv(x[other], "", "UTF-8")
    x[other] <- ifelse(is.na(converted), x[other], converted)
  }
  if (any(grepl("[\001-\037\"\\]", x, useBytes = TRUE))) {
    for (code in c(92L, 34L, 1:31)) {
      x <- gsub(intToUtf8(code), sprintf("\\u%04x", code), x, fixed = TRUE, useBytes = TRUE)
    }
  }
  Encoding(x) <- "bytes"
  paste0(start, x, "\"", recycle0 = TRUE)
}
items <- function(x) paste0("[", paste(x, collapse = ","), "]")
object <- function(...) {
  fields <- c(...)
  paste0("{", paste0("\"", names(fields), "\":", fields, collapse = ","), "}")
}
text <- function(x) if (length(x)) quoted(if (length(x) > 1L) paste(x, collapse = " ") else x)

# Values

cells <- function(x) {
  if (is.list(x) && !inherits(x, "POSIXlt")) {
    return(vapply(x, function(one) if (is.atomic(one) && length(one) == 1L) cells(one) else "\"?\"", ""))
  }
  out <- if (inherits(x, "integer64")) {
    paste0("\"i", as.character(x), "\"")
  } else if (is.logical(x)) {
    paste0("\"b", as.integer(x), "\"")
  } else if (is.numeric(x) || inherits(x, "difftime")) {
    sprintf("\"n%.17g\"", as.double(x))
  } else {
    quoted(if (inherits(x, "POSIXt")) format(x, usetz = TRUE) else x, "\"s")
  }
  out[is.na(x) & out != "\"nNaN\""] <- "\"\""
  unname(out)
}

column <- function(name, x, index = FALSE) {
  object(
    name = quoted(name), index = if (index) "true", levels = if (is.factor(x)) items(cells(levels(x))),
    cells = items(if (NCOL(x) == 1L) cells(x) else rep("\"?\"", NROW(x)))
  )
}

frame <- function(x, index = NULL, row_name = "") {
  named_rows <- is.null(index) && is.character(attr(x, "row.names"))
  columns <- unlist(Map(column, names(x), as.list(x), seq_along(x) %in% index), use.names = FALSE)
  object(columns = items(c(if (named_rows) column(row_name, rownames(x), TRUE), columns)))
}

is_named_cube <- function(x) is.atomic(x) && length(dimnames(x)) > 2L && all(lengths(dimnames(x)) > 0L)

encode <- function(x) {
  size <- if (length(dim(x))) prod(dim(x)) else length(x)
  if (size > most_cells) {
    object(size = sprintf("%.0f", size))
  } else if (inherits(x, "svyciprop")) {
    encode(stats::setNames(c(as.vector(x), attr(x, "ci")), c("estimate", "conf.low", "conf.high")))
  } else if (inherits(x, c("svystat", "svrepstat", "svyratio", "newsvyquantile"))) {
    limits <- stats::confint(x)
    frame(data.frame(
      estimate = stats::coef(x), std.error = as.vector(survey::SE(x)), conf.low = limits[, 1], conf.high = limits[, 2]
    ))
  } else if (is.data.frame(x) && any(vapply(x, is.matrix, NA))) {
    frame(do.call(data.frame, c(as.list(x), list(check.names = FALSE, row.names = attr(x, "row.names")))))
  } else if (is.data.frame(x)) {
    frame(x, attr(x, "svyby")$margins)
  } else if (is.array(x) && (is.table(x) || is_named_cube(x))) {
    long <- as.data.frame.table(x)
    frame(stats::setNames(long, c(names(long)[-length(long)], "")), seq_along(dim(x)))
  } else if (is.matrix(x) && size > 1L) {
    frame(as.data.frame(unclass(x)))
  } else {
    encode_vector(x)
  }
}

encode_vector <- function(x) {
  if (is.null(x)) {
    object(refused = "\"NULL\"")
  } else if (length(x) == 1L && (is.atomic(x) || inherits(x, "POSIXlt"))) {
    object(cell = cells(x), plot = plot_copy(x))
  } else if (length(names(x)) && (is.atomic(x) || identical(class(x), "list"))) {
    object(names = items(quoted(names(x))), fields = items(vapply(seq_along(x), function(i) encode(x[[i]]), "")))
  } else {
    object(refused = quoted(class(x)[1]), size = if (is.atomic(x) || !is.object(x)) length(x))
  }
}

# A plot is copied at once, since the script may draw over it.
plot_copy <- function(x) {
  if (is.character(x) && grepl("\\.(png|svg|jpe?g)$", x, ignore.case = TRUE, useBytes = TRUE) && file.exists(x)) {
    state$plots <- state$plots + 1L
    copy <- sprintf("%d-%d.plot", Sys.getpid(), state$plots)
    file.copy(x, file.path(folder, copy))
    object(copy = quoted(copy), path = quoted(normalizePath(x)))
  }
}

# A claim's test, as operators and operands. Only what has no side effect is evaluated again.
joints <- c("<", "<=", ">", ">=", "==", "!=", "&&", "||", "&", "|")
pure <- c(
  "$", "@", "[", "[[", "(", "+", "-", "*", "/", "^", ":", "!", "%in%", joints, "c", "abs", "exp", "log", "sqrt",
  "min", "max", "sum", "mean", "median", "length", "nrow", "coef", "round", "diff", "head", "tail", "unname"
)
is_pure <- function(e) !is.call(e) || is.name(e[[1]]) && as.character(e[[1]]) %in% pure && all(vapply(e, is_pure, NA))
test_of <- function(e, where) {
  head <- if (is.call(e) && is.name(e[[1]])) as.character(e[[1]]) else ""
  if (head %in% c("(", "isTRUE", "unname")) {
    return(test_of(e[[2]], where))
  }
  if (head %in% joints) {
    return(object(operator = quoted(head), operands = items(c(test_of(e[[2]], where), test_of(e[[3]], where)))))
  }
  x <- if (is_pure(e)) tryCatch(suppressWarnings(eval(e, where)), error = function(problem) NULL)
  object(text = text(deparse(e, 500L)), cell = if (is.numeric(x) && length(x) == 1L) cells(x))
}

# Places

# R numbers the lines of each statement of the main script from one.
place_of <- function(ref) {
  from <- attr(ref, "srcfile")
  if (is.null(from$driftpress)) {
    name <- path.expand(from$filename)
    from$offset <- 0L
    if (name == "") {
      own <- tryCatch(parse(text = from$lines, keep.source = FALSE)[[1]], error = function(problem) NULL)
      index <- Position(function(e) identical(e, own), state$plain[seq_len(state$statement)], right = TRUE)
      name <- if (is.na(index)) "" else state$script
      from$offset <- if (is.na(index)) 0L else state$refs[[index]][1] - 1L
    } else if (!grepl("^(/|\\\\|.:)", name)) {
      name <- file.path(c(from$wd, "?")[1], name)
    }
    from$driftpress <- quoted(name)
  }
  paste0("{\"file\":", from$driftpress, ",\"line\":", ref[1] + from$offset, "}")
}

current <- function() if (state$statement <= length(state$refs)) state$refs[[state$statement]]

callers <- function() c(list(current()), lapply(sys.calls(), attr, "srcref"))

# Events

# R would compile each function of this file at its second call, which takes far longer than running it.
uncompiled <- function(code) {
  level <- compiler::enableJIT(0L)
  on.exit(compiler::enableJIT(level))
  code
}

event <- function(kind, refs, ...) {
  uncompiled(object(kind = quoted(kind), stack = items(vapply(refs[lengths(refs) > 0L], place_of, "")), ...))
}

send <- function(lines) {
  out <- opener(file.path(folder, paste0(if (Sys.getpid() == state$main) "main" else Sys.getpid(), ".events")), "ab")
  writeLines(lines, out, useBytes = TRUE)
  close(out)
}

report <- function(kind, ...) {
  line <- event(kind, callers(), ...)
  uncompiled(send(c(take_held(), line)))
}

# A loop may record very many numbers from one line. R is quick only on vectors, so they are held, and sent together.
hold <- function(key, value, label, options) {
  context <- list(callers(), options)
  if (length(state$held) >= 300L || !identical(context, state$context)) {
    uncompiled(send(take_held()))
    state$context <- context
    state$shared <- event("record", context[[1]], unlist(lapply(options, text)))
  }
  state$held <- c(state$held, list(key, value, if (is.null(label)) "" else label))
}

take_held <- function() {
  held <- matrix(if (Sys.getpid() == state$main) state$held else list(), 3L)
  state$held <- list()
  paste0(
    "{\"key\":", quoted(unlist(held[1L, ])), ",\"value\":{\"cell\":", cells(as.double(held[2L, ])), "},",
    "\"label\":", quoted(unlist(held[3L, ])), ",", substring(state$shared, 2L),
    recycle0 = TRUE
  )
}

can_hold <- function(key, value, label) {
  is.numeric(value) && !is.object(value) && is.character(key) && Sys.getpid() == state$main &&
    all(lengths(list(key, value)) == 1L) && (is.null(label) || is.character(label) && length(label) == 1L)
}

record <- function(key, value, by = NULL, label = NULL, definition = NULL, format = NULL, digits = NULL) {
  options <- list(definition = definition, format = format, digits = digits)
  if (can_hold(key, value, label) && is.null(by)) {
    hold(key, value, label, options)
  } else {
    report_value(key, value, by, c(options, list(label = label)), substitute(value), parent.frame())
  }
  invisible(value)
}

report_value <- function(key, value, by, options, written, where) {
  report(
    "record", unlist(lapply(options, text)),
    key = text(key), value = encode(value), by = if (length(by)) items(quoted(by)),
    test = if (is.logical(value) && length(value) == 1L) test_of(written, where)
  )
}

param <- function(name, default, label = NULL, definition = NULL) {
  value <- default
  if (length(given <- which(overrides[, "name"] == name))) {
    typed <- rawToChar(as.raw(strtoi(strsplit(overrides[given, "bytes"], " ")[[1]][-1], 16L)))
    Encoding(typed) <- "UTF-8"
    value <- if (is.logical(default)) {
      as.logical(typed)
    } else if (is.numeric(default)) {
      suppressWarnings(as.numeric(typed))
    } else if (inherits(default, "Date")) {
      as.Date(typed, optional = TRUE)
    } else {
      typed
    }
    if (is.na(value) || is.infinite(value)) stop("param.", name, " is like ", format(default), ", not ", typed)
    if (is.integer(default) && value == round(value)) value <- as.integer(value)
  }
  report(
    "param",
    key = text(name), value = encode(value), default = encode(default),
    label = text(label), definition = text(definition)
  )
  value
}

options(driftpress = list(record = record, param = param))

# Watching the main script

opener <- base::file

replace <- function(name, where, value) {
  unlockBinding(name, where)
  assign(name, value, where)
  lockBinding(name, where)
}

opened <- function(path, mode) {
  if (is.character(path) && length(path) == 1L && !grepl("^[wa]", mode[1]) && !any(startsWith(path, .libPaths()))) {
    if (isTRUE(file.exists(path))) report("open", path = quoted(normalizePath(path)))
  }
}

watch_files <- function() {
  for (name in c("file", "gzfile", "bzfile", "xzfile", "unz")) {
    watched <- get(name, baseenv())
    body(watched) <- call("{", as.call(list(opened, quote(description), quote(open))), body(watched))
    replace(name, baseenv(), watched)
  }
}

# R compiles a loop outside a function with no line numbers, unless it is given one to start from.
watch_loops <- function() {
  compile <- get0("tryCompile", asNamespace("compiler"))
  if (is.function(compile)) {
    replace("tryCompile", asNamespace("compiler"), function(e, ...) {
      ref <- attr(sys.call(), "srcref")
      compile(e, ..., srcref = if (is.null(ref)) current() else ref)
    })
  }
}

failed <- function(problem) {
  options(error = NULL) # with a handler there, R would go on to the next statement
  report("error", message = text(conditionMessage(problem)))
}

finished <- function(...) {
  for (name in loadedNamespaces()) {
    version <- getNamespaceVersion(name)
    if (version != getNamespaceVersion("base")) report("software", key = quoted(name), version = quoted(version))
  }
  report("end", libraries = items(quoted(normalizePath(c(R.home(), .libPaths(), tempdir())))))
}

start <- function(script) {
  state$main <- Sys.getpid()
  state$script <- script
  report("start", key = "\"R\"", version = quoted(getRversion()))
  reg.finalizer(state, finished, onexit = TRUE)
  tryCatch({
    state$refs <- attr(parse(script, keep.source = TRUE), "srcref")
    state$plain <- parse(script, keep.source = FALSE)
  }, error = function(problem) {
    report("syntax", message = text(conditionMessage(problem)))
    quit(status = 1L)
  })
  options(keep.source = TRUE, keep.parse.data = FALSE)
  addTaskCallback(function(...) {
    state$statement <- state$statement + 1L
    TRUE
  })
  watch_files()
  watch_loops()
  globalCallingHandlers(error = failed)
}
