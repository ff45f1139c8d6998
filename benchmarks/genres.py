"""The five Bernoulli models, fitted and asked, beside scikit-learn's on the same matrices."""

import numpy as np
from sklearn import config_context
from sklearn.naive_bayes import BernoulliNB

from benchmarks.common import compare, seconds, training_on
from recommender.models.genres.audience import labels_of
from recommender.models.genres.bernoulli import Bernoulli
from recommender.models.numerics.blocks import itself


def main():
    data = training_on("ml-1m")
    _, labels = labels_of(data.graph)
    movies = np.random.default_rng(0).permutation(np.flatnonzero(data.ratings.counts() * labels.any(axis=1)))
    tested, learned = np.split(movies, [len(movies) // 5])
    taught, model = np.isin(np.arange(len(labels)), learned), Bernoulli.of(data.blocks)

    def ours():
        return model.log_joint(labels, taught, tested).sum(axis=0).argmax(axis=1)

    # A movie is a sample of each genre that it lists, weighted as in the paper.
    rows, genres = np.nonzero(labels[learned])
    weights = 1 / labels[learned].sum(axis=1)[rows]
    by_movie = [
        votes.columns.astype(float) for votes in next(model.votes.gather(itself))
    ]  # the type that it computes in
    matrices = [(votes[learned[rows]], votes[tested]) for votes in by_movie]

    @config_context(assume_finite=True, skip_parameter_validation=True)
    def theirs():
        fits = ((BernoulliNB(binarize=None).fit(train, genres, weights), test) for train, test in matrices)
        return sum(fit.predict_joint_log_proba(test) for fit, test in fits).argmax(axis=1)

    peer = "Five of scikit-learn's `BernoulliNB`, checks off"
    compare("Bernoulli genres, fit and predict", seconds(ours, 21), peer, seconds(theirs, 21))


if __name__ == "__main__":
    main()
