# Fits the simulated example data with httr2, and reads the results as data frames.
# Run it as `Rscript examples/r/fit.R`, or in R from the root of the repository.
# It writes report.html in the working folder.
library(httr2)

data <- "examples/data"

call <- function(...) {
  request(Sys.getenv("EIGMIX_URL", "http://127.0.0.1:8000")) |>
    req_url_path_append("v1", ...) |>
    req_auth_bearer_token(Sys.getenv("EIGMIX_TOKEN")) |>
    req_error(body = function(response) resp_body_string(response)) # It says what to mend.
}

tables <- lapply(Sys.glob(file.path(data, "trials", "*.csv")), curl::form_file)
names(tables) <- rep("table", length(tables))
fit <- call("fits") |>
  req_body_multipart(
    !!!tables,
    participants = curl::form_file(file.path(data, "children.csv")),
    options = curl::form_file(file.path(data, "options.json")),
    group_by = "age"
  ) |>
  req_perform() |>
  resp_body_json()

while (is.null(fit$finished_at)) {
  fit <- call("fits", fit$id) |> req_url_query(wait = 30) |> req_perform() |> resp_body_json()
}
if (fit$state != "succeeded") stop("The fit's state is ", fit$state, ". ", fit$error$detail)
if (!fit$result$converged) stop("The fit did not converge.")

fetch <- function(name, ...) {
  read.csv(text = call("fits", fit$id, name) |> req_perform() |> resp_body_string(), ...)
}

contrasts <- fetch("contrasts.csv")
print(contrasts[c("phase", "age", "comparison", "mean", "hdi_low", "hdi_high")], digits = 2)

# IDs are text: R would read 007 as 7.
people <- fetch("participants.csv", colClasses = c(participant = "character"))
cat(length(unique(people$participant)), "participants\n")

invisible(call("fits", fit$id, "report") |> req_perform(path = "report.html"))
