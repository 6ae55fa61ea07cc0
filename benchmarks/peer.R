# The same two-group comparison as a competent analyst would script it in R.
# Usage: Rscript peer.R JOB.json. It prints what peer_sklearn.run returns, as JSON.
suppressPackageStartupMessages({
  library(ranger); library(pls); library(e1071); library(MASS); library(parallel); library(jsonlite)
})
job <- read_json(commandArgs(TRUE)[1], simplifyVector = TRUE, simplifyMatrix = FALSE)
labels <- job$labels
values <- matrix(readBin(job$values, "double", length(labels) * job$features), length(labels), byrow = TRUE)
colnames(values) <- paste0("f", seq_len(ncol(values)))
now <- function() proc.time()[["elapsed"]]

auc <- function(score, y) (mean(rank(score)[y == 1]) - (sum(y) + 1) / 2) / sum(y == 0)
inner_folds <- function(y) split(order(y, runif(length(y))), rep_len(1:7, length(y)))
linear <- function(w, importance = abs(w)) list(score = function(new) drop(new %*% w), importance = importance)
centre <- function(x) x - rep(colMeans(x), each = nrow(x))
pls_fit <- function(x, y) kernelpls.fit(x, y, min(10, ncol(x)))
pls_path <- function(fit) matrix(fit$coefficients, nrow(fit$coefficients))

# Fisher's direction with the total scatter, from the smaller of the two cross-products.
lda_direction <- function(x, y) {
  x <- centre(x)
  y <- y - mean(y)
  drop(if (nrow(x) > ncol(x)) ginv(crossprod(x)) %*% crossprod(x, y) else crossprod(x, ginv(tcrossprod(x)) %*% y))
}

methods <- list(
  rf = function(x, y, rank) {
    model <- ranger(
      x = x, y = factor(y), num.trees = 200, num.threads = 1, min.bucket = 1 + job$chen,
      oob.error = job$chen && job$work != "score",  # the permutation importance needs it
      importance = if (job$work == "score") "none" else if (job$chen) "permutation" else "impurity",
      sample.fraction = if (job$chen) 1 else rep(min(table(y)) / length(y), 2)
    )
    score <- function(new) rowMeans(predict(model, new, predict.all = TRUE, num.threads = 1)$predictions)
    list(score = score, importance = model$variable.importance)
  },
  pls = function(x, y, rank) {
    press <- 0
    for (test in inner_folds(y)) {
      fit <- pls_fit(x[-test, , drop = FALSE], y[-test])
      predicted <- sweep(x[test, , drop = FALSE], 2, fit$Xmeans) %*% pls_path(fit) + fit$Ymeans
      press <- press + colSums((predicted - y[test])^2)
    }
    count <- if (job$chen) which(c(diff(press) >= 0, TRUE))[1] else which.min(press)
    fit <- pls_fit(x, y)
    explained <- (colSums(fit$scores^2) * drop(fit$Yloadings)^2)[1:count]
    linear(pls_path(fit)[, count], drop(fit$loading.weights[, 1:count, drop = FALSE]^2 %*% explained))
  },
  lda = function(x, y, rank) linear(lda_direction(x, y)),
  svm = function(x, y, rank) {
    direction <- function(x, y, cost) {
      weights <- if (!job$chen) length(y) / (2 * table(y))
      model <- svm(x, factor(y), kernel = "linear", cost = cost, scale = FALSE, fitted = FALSE,
                   class.weights = weights, cachesize = 500)
      drop(crossprod(model$SV, model$coefs)) * (2 * y[1] - 1)
    }
    cost <- 1
    if (!job$chen) {
      costs <- c(0.03, 0.3, 3, 30, 300) / ncol(x)
      # e1071 takes no Gram matrix, but its Cholesky factor has the same inner products.
      z <- if (ncol(x) > nrow(x)) t(chol(tcrossprod(x) + 1e-6 * diag(nrow(x)))) else x
      areas <- sapply(inner_folds(y), function(test) {
        sapply(costs, function(cost) auc(z[test, ] %*% direction(z[-test, ], y[-test], cost), y[test]))
      })
      cost <- costs[which.max(rowSums(areas))]
    }
    weights <- current <- direction(x, y, cost)
    importance <- abs(weights)
    columns <- seq_len(ncol(x))
    while (rank && length(columns) > 1) {
      weakest <- order(abs(current))[seq_len(if (job$chen) 1 else max(1, length(columns) %/% 10))]
      importance[columns[weakest]] <- -length(columns)
      columns <- columns[-weakest]
      current <- direction(x[, columns, drop = FALSE], y, cost)
    }
    linear(weights, importance)
  },
  "ex-lda-pls" = function(x, y, rank) {
    ends <- function(x, y) {
      w <- lda_direction(x, y)
      list(w = w, path = pls_path(pls_fit(x, x %*% w)))
    }
    folds <- lapply(inner_folds(y), function(test) c(list(test = test), ends(x[-test, ], y[-test])))
    press <- hits <- 0
    for (f in folds) {
      scores <- x %*% f$path
      scores <- sweep(scores, 2, colMeans(scores[-f$test, ]))
      slopes <- colSums(scores[-f$test, ] * y[-f$test]) / colSums(scores[-f$test, ]^2)
      press <- press + colSums((sweep(scores[f$test, ], 2, slopes, "*") + mean(y[-f$test]) - y[f$test])^2)
    }
    count <- which.min(press)
    lambdas <- seq(0, 1, 0.001)
    for (f in folds) {
      pair <- x %*% cbind(f$w, f$path[, count])
      middle <- colMeans(rowsum(pair[-f$test, ], y[-f$test]) / tabulate(y[-f$test] + 1))
      called <- sweep(pair[f$test, ], 2, middle) %*% rbind(1 - lambdas, lambdas) > 0
      hits <- hits + colSums((called == y[f$test]) / tabulate(y + 1)[y[f$test] + 1])
    }
    tied <- lambdas[hits > max(hits) - 1e-9]
    blend <- tied[length(tied) %/% 2 + 1]
    final <- ends(x, y)
    linear(blend * final$path[, count] + (1 - blend) * final$w)
  }
)

run_split <- function(test) {
  set.seed(1)
  started <- now()
  x <- if (job$chen) values / rowSums(values) else log(values)
  training <- scale(x[-test, ])
  x <- scale(x, attr(training, "scaled:center"), attr(training, "scaled:scale"))
  seconds <- list(preprocessing = now() - started)
  areas <- list()
  for (key in job$methods) {
    started <- now()
    columns <- seq_len(ncol(x))
    for (step in seq_len(if (job$work == "eliminate") ncol(x) else 1)) {
      model <- methods[[key]](x[-test, columns, drop = FALSE], labels[-test], job$work == "rank")
      scores <- model$score(x[test, columns, drop = FALSE])
      if (step == 1 && length(unique(labels[test])) == 2) areas[[key]] <- auc(scores, labels[test])
      columns <- columns[-which.min(model$importance)]
    }
    seconds[[key]] <- now() - started
  }
  list(seconds, areas)
}

one_forest <- function(i) {
  timing <- system.time(for (run in seq_len(job$runs)) ranger(
    x = values, y = factor(labels), num.trees = 200, num.threads = 1, importance = "impurity", oob.error = FALSE
  ))
  (timing[["user.self"]] + timing[["sys.self"]]) / job$runs
}

if (job$work == "forest") {
  result <- min(sapply(1:3, one_forest))
} else {
  started <- now()
  outputs <- mclapply(lapply(job$tests, `+`, 1), run_split, mc.cores = job$cores)
  result <- list(now() - started, lapply(outputs, `[[`, 1), lapply(outputs, `[[`, 2))
}
cat(toJSON(result, auto_unbox = TRUE, digits = NA))
