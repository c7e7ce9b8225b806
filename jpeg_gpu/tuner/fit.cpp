#include "jpeg_gpu/tuner/fit.hpp"

#include <Eigen/Cholesky>

#include <cmath>
#include <limits>

namespace bw::jpeg {
namespace {

// With fewer observations to a term, a fit can swing freely between them.
constexpr int kObservationsPerTerm = 4;

// Sets the coefficients, and gives the sum of squared residuals. On scaled variables the normal
// equations are conditioned well enough.
double least_squares(Polynomial &polynomial, std::span<const Observation> observations) {
    const int count = polynomial.term_count();
    Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(count, count);
    Eigen::VectorXd moments = Eigen::VectorXd::Zero(count);
    Eigen::VectorXd terms(count);
    for (const Observation &observation : observations) {
        polynomial.for_each_term(observation.point, [&](int i, double term) { terms[i] = term; });
        normal += terms * terms.transpose();
        moments += observation.value * terms;
    }
    const Eigen::VectorXd solution = normal.ldlt().solve(moments);
    polynomial.coefficients.assign(solution.begin(), solution.end());

    double squares = 0;
    for (const auto &[point, value] : observations)
        squares += std::pow(polynomial(point) - value, 2);
    return squares;
}

// AICc, the form for few observations. Residuals as small as rounding errors count as equal.
double akaike_criterion(double squares, double observations, double terms) {
    return observations * std::log(squares / observations + 1e-18) +
           2 * terms * observations / std::max(observations - terms - 1, 1.0);
}

} // namespace

Polynomial fit_polynomial(std::span<const Observation> observations) {
    Polynomial trial{.low = observations[0].point, .high = observations[0].point};
    for (const Observation &observation : observations)
        for (int axis = 0; axis < 2; ++axis) {
            trial.low[axis] = std::min(trial.low[axis], observation.point[axis]);
            trial.high[axis] = std::max(trial.high[axis], observation.point[axis]);
        }

    Polynomial best;
    double lowest = std::numeric_limits<double>::infinity();
    const auto count = static_cast<int>(observations.size());
    do {
        const double criterion =
            akaike_criterion(least_squares(trial, observations), count, trial.term_count());
        if (criterion < lowest) {
            lowest = criterion;
            best = trial;
        }
    } while (++trial.degree <= Polynomial::kMaxDegree &&
             trial.term_count() * kObservationsPerTerm <= count);
    return best;
}

} // namespace bw::jpeg
