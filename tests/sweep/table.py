"""How to call each public function of jax.numpy, jax.nn, jax.random and jax.scipy.

In a call, `f` is the function; `v` and `w` are vectors of four fractions; `i` and `j` are of four
indices; `m` is a positive definite 4 x 4 matrix of fractions; and `key` is a random key.
"""

CALLS = {
    "f(m)": """
        nn: celu elu gelu glu hard_sigmoid hard_silu hard_swish hard_tanh identity leaky_relu
            log1mexp log_sigmoid log_softmax logmeanexp logsumexp mish relu relu6 selu sigmoid silu
            soft_sign softmax softplus sparse_plus sparse_sigmoid squareplus standardize swish tanh
        numpy: abs absolute acos all amax amin angle any arccos arcsin arcsinh arctan arctanh argmax
            argmin argsort around array asarray asin asinh atan atanh atleast_1d atleast_2d
            atleast_3d average block broadcast_arrays cbrt ceil clip column_stack concat concatenate
            conj conjugate copy corrcoef cos cosh count_nonzero cov cumprod cumsum deg2rad degrees
            diag diag_indices_from diagflat diagonal diff dstack ediff1d empty_like exp exp2 expm1
            fabs flip fliplr flipud floor frexp gradient histogram histogram_bin_edges histogramdd
            hstack i0 imag iscomplex isfinite isinf isnan isneginf isposinf isreal lexsort log log10
            log1p log2 logical_not matrix_transpose max mean median min minmax modf nan_to_num
            nanargmax nanargmin nancumprod nancumsum nanmax nanmean nanmedian nanmin nanprod nanstd
            nansum nanvar negative ones_like poly positive prod ptp rad2deg radians ravel real
            reciprocal rint rot90 round sign signbit sin sinc sinh sort sort_complex spacing sqrt
            square squeeze stack std sum tan tanh trace transpose trapezoid tril tril_indices_from
            triu triu_indices_from trunc unstack unwrap var vstack zeros_like
        numpy.fft: fft fft2 fftn fftshift hfft ifft ifft2 ifftn ifftshift ihfft irfft irfft2 irfftn
            rfft rfft2 rfftn
        numpy.linalg: cholesky cond det diagonal eig eigh eigvals eigvalsh inv matrix_norm
            matrix_rank matrix_transpose norm pinv qr slogdet svd svdvals trace vector_norm
        scipy.fft: dct dctn idct idctn
        scipy.integrate: trapezoid
        scipy.linalg: block_diag cho_factor cholesky circulant companion det eigh expm fiedler
            fiedler_companion hankel hessenberg inv lu lu_factor polar qr schur sqrtm svd toeplitz
        scipy.signal: detrend istft
        scipy.special: cosm1 dawsn digamma entr erf erfc erfcinv erfcx erfinv exp1 expi expit
            factorial fresnel gamma gammaln gammasgn i0 i0e i1 i1e log_ndtr log_softmax loggamma
            logit logsumexp ndtr ndtri ndtri_exp sici softmax spence wofz
        scipy.stats.cauchy: cdf isf logcdf logpdf logsf pdf ppf sf
        scipy.stats.expon: cdf logcdf logpdf logsf pdf ppf sf
        scipy.stats.gumbel_l: cdf logcdf logpdf logsf pdf ppf sf
        scipy.stats.gumbel_r: cdf logcdf logpdf logsf pdf ppf sf
        scipy.stats.laplace: cdf logpdf pdf
        scipy.stats.logistic: cdf isf logpdf pdf ppf sf
        scipy.stats: mode rankdata sem
        scipy.stats.norm: cdf isf logcdf logpdf logsf pdf ppf sf
        scipy.stats.poisson: entropy
        scipy.stats.uniform: cdf logpdf pdf ppf
    """,
    "f(v, w)": """
        numpy: add allclose append arctan2 array_equal array_equiv atan2 convolve copysign correlate
            digitize divide divmod dot equal float_power floor_divide fmax fmin fmod full_like
            geomspace greater greater_equal heaviside histogram2d hypot inner isclose isin kron less
            less_equal linspace logaddexp logaddexp2 logical_and logical_or logical_xor logspace
            matmul maximum minimum mod multiply nanpercentile nanquantile nextafter not_equal outer
            percentile polyadd polydiv polymul polysub polyval pow power quantile remainder
            searchsorted subtract true_divide vdot vecdot
        numpy.linalg: matmul outer vecdot
        scipy.cluster.vq: vq
        scipy.signal: convolve correlate fftconvolve
        scipy.special: beta betaln boxcox boxcox1p comb gammainc gammaincc gammainccinv gammaincinv
            kl_div owens_t poch rel_entr xlog1py xlogy
        scipy.stats.bernoulli: ppf
        scipy.stats.chi2: cdf logcdf logpdf logsf pdf sf
        scipy.stats.gamma: cdf logcdf logpdf logsf pdf sf
        scipy.stats.gennorm: cdf logpdf pdf
        scipy.stats.pareto: ppf
        scipy.stats.t: logpdf pdf
        scipy.stats.vonmises: logpdf pdf
        scipy.stats.wrapcauchy: logpdf pdf
    """,
    "f(4)": """
        numpy: arange bartlett blackman diag_indices empty eye hamming hanning identity ones tri
            tril_indices triu_indices zeros
        numpy.fft: fftfreq rfftfreq
        scipy.linalg: dft hadamard helmert hilbert invhilbert invpascal pascal
        scipy.special: bernoulli
    """,
    "f(m, 2)": """
        numpy: argpartition array_split delete expand_dims hsplit pad partition repeat resize split
            tile top_k vsplit
        numpy.linalg: matrix_power
        scipy.linalg: convolution_matrix
    """,
    "f(v, size=4)": """
        numpy: argwhere flatnonzero nonzero unique unique_all unique_counts unique_inverse
            unique_values
    """,
    "f(i, j)": """
        numpy: bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor gcd lcm
            left_shift right_shift
    """,
    "f(i)": "numpy: bitwise_count bitwise_invert bitwise_not invert packbits",
    "f(v, w, size=4)": "numpy: intersect1d setdiff1d setxor1d union1d",
    "f(v)": "numpy: cumulative_prod cumulative_sum ix_ meshgrid polyder polyint vander",
    "f(m, (2, 8))": "numpy: reshape",
    "f(i, j, v)": "numpy: insert",
    "f(v, w, v)": """
        numpy: interp
        scipy.special: betainc betaincinv hyp1f1
        scipy.stats.beta: cdf logcdf logpdf logsf pdf sf
    """,
    # More rows than unknowns, or the residual would be nothing but rounding.
    "f(jnp.vstack([m, m]), jnp.vstack([m, m[::-1]]))": "numpy.linalg: lstsq",
    "f(m, m)": """
        numpy.linalg: solve tensordot
        numpy: matvec tensordot vecmat
        scipy.linalg: expm_frechet qr_multiply rsf2csf solve solve_triangular
        scipy.signal: convolve2d correlate2d
        scipy.sparse.linalg: bicgstab cg gmres
    """,
    "f(m, 0, 1)": "numpy: moveaxis rollaxis swapaxes",
    "f([v, w])": "numpy.linalg: multi_dot",
    "f(m, v)": "numpy.linalg: tensorsolve",
    "f(key, shape=(4,))": """
        nn.initializers: ones zeros
        random: bernoulli bits cauchy exponential gumbel laplace logistic lognormal maxwell normal
            rademacher uniform
    """,
    "f(key, 3)": "random: ball fold_in generalized_normal orthogonal",
    "f(key, v, w)": "random: beta double_sided_maxwell f weibull_min",
    "f(key, v)": """
        random: categorical chisquare choice dirichlet gamma geometric loggamma pareto permutation
            poisson rayleigh t wald
    """,
    "f(key)": "random: clone key_data split",
    "f(m, m, m)": "scipy.linalg: solve_sylvester",
    "f(v, w, v, w)": "scipy.special: hyp2f1",
    "f(jnp.sum, 0, m)": "numpy: apply_along_axis",
    "f(jnp.sum, m, [0])": "numpy: apply_over_axes",
    "f(m * 9, 'int8')": "numpy: astype",
    "f(i, length=4)": "numpy: bincount",
    "f(v, (2, 4))": "numpy: broadcast_to",
    "f(i % 2, [v, w], mode='clip')": "numpy: choose",
    "f(v[:3], w[:3])": "numpy: cross numpy.linalg: cross",
    "f(m[None], 2)": "numpy: dsplit",
    "f(m, v, inplace=False)": "numpy: fill_diagonal",
    "f(lambda k: k * v[0], (4,))": "numpy: fromfunction",
    "f(jnp.add, 2, 1).reduce(v)": "numpy: frompyfunc",
    "f((2, 4), v)": "numpy: full",
    "f((2, 4))": "numpy: indices",
    "f(4, 2.0)": "numpy: kaiser",
    "f(4, jnp.triu, size=10)": "numpy: mask_indices",
    "f(m, (1, 0))": "numpy: permute_dims",
    "f(v, v > w, w, inplace=False)": "numpy: place",
    "f(v, w, 1)": "numpy: polyfit",
    "f(v, i, w, inplace=False)": "numpy: put",
    "f(v, i, w, 0, inplace=False)": "numpy: put_along_axis",
    "f((i, j), (4, 4), mode='clip')": "numpy: ravel_multi_index",
    "f(i.astype('uint8'))": "numpy: unpackbits",
    "f(jnp.subtract)(v, w)": "numpy: vectorize",
    "f(i, 4)": "nn: one_hot",
    "f(v[0])(key, (4, 4))": "nn.initializers: constant",
    "f()(key, (3, 4, 4))": """
        nn.initializers: delta_orthogonal glorot_normal glorot_uniform he_normal he_uniform
            kaiming_normal kaiming_uniform lecun_normal lecun_uniform normal orthogonal
            truncated_normal uniform xavier_normal xavier_uniform
    """,
    "f(1.0, 'fan_in', 'normal')(key, (4, 4))": "nn.initializers: variance_scaling",
    "f(key, 9.0, v / v.sum())": "random: multinomial",
    "f(key, v, m)": "random: multivariate_normal",
    "f(key, (4,), i, 9)": "random: randint",
    "f(i[:2].astype('uint32'))": "random: wrap_key_data",
    "f(i[0])": "random: PRNGKey key",
    "f((m, True), v)": "scipy.linalg: cho_solve",
    "f(v, w[:3], eigvals_only=True)": "scipy.linalg: eigh_tridiagonal",
    "f(m, jnp.sin)": "scipy.linalg: funm",
    "f(v, w[:3])": "scipy.linalg: leslie",
    "f((m, i), v)": "scipy.linalg: lu_solve",
    "f(m, [v, w], 1)": "scipy.ndimage: map_coordinates",
    "f(lambda x: ((x - w) ** 2).sum(), v, method='BFGS').x": "scipy.optimize: minimize",
    "f(m.ravel(), m.ravel()[::-1], nperseg=4)": "scipy.signal: csd",
    "f(m.ravel(), nperseg=4)": "scipy.signal: stft welch",
    "f(i, v)": """
        scipy.special: expn polygamma
        scipy.stats.bernoulli: cdf logpmf pmf
        scipy.stats.geom: logpmf pmf
        scipy.stats.poisson: cdf logpmf pmf
    """,
    "f(i + j, i, v, w, n_max=6)": "scipy.special: sph_harm_y",
    "f(v, v=1, n_iter=9)": "scipy.special: bessel_jn",
    "f(1, v)": "scipy.special: iv jn kn yn",
    "f(v, v, m)": "scipy.stats.multivariate_normal: logpdf pdf",
    "f('ij,j', m, v)": "numpy: einsum",
    "f(v, i)": "numpy: ldexp take take_along_axis",
    "f(v, i[0])": "numpy: roll",
    "f(i, (2, 2))": "numpy: unravel_index",
    "f(v, strip_zeros=False)": "numpy: roots",
    "f(m, ind=1)": "numpy.linalg: tensorinv",
    "f([v > w], [v])": "numpy: select",
    "f(v > w, v, w)": "numpy: where",
    "f(v, [v > w], [jnp.sin, jnp.cos])": "numpy: piecewise",
    "f(*[m.reshape(4, 2, 2)] * 3)": "nn: dot_product_attention",
    "f(i, i + j, v)": "scipy.stats.binom: logpmf pmf scipy.stats.nbinom: logpmf pmf",
    "f(i, i + j, v, w)": "scipy.stats.betabinom: logpmf pmf",
    "f(i, i.sum(), v / v.sum())": "scipy.stats.multinomial: logpmf pmf",
    "f(v, -w, w + 1)": "scipy.stats.truncnorm: cdf isf logcdf logpdf logsf pdf ppf sf",
    "f(v / v.sum(), w)": "scipy.stats.dirichlet: logpdf pdf",
    "f(v + 1, w)": "scipy.special: zeta scipy.stats.pareto: cdf logcdf logpdf logsf pdf sf",
    "f(m + 1)": "numpy: acosh arccosh",
    "f(key, -v, w)": "random: truncated_normal",
    "f(key, -v, v, w + 1)": "random: triangular",
    "f(key, v * 9, w)": "random: binomial",
    "f(v + 1, 2)": "scipy.special: multigammaln",
    "f(v > w, v, size=4)": "numpy: compress extract",
}

LEFT_OUT = {
    "It takes or returns no array.": """
        nn: get_scaled_dot_general_config
        numpy: array_repr array_str broadcast_shapes can_cast einsum_path get_printoptions
            iscomplexobj isdtype isrealobj isscalar issubdtype iterable ndim printoptions
            promote_types result_type set_printoptions shape size
        random: Key key_dtype key_impl
    """,
    "It reads or writes host data, and cannot be traced.": """
        numpy: from_dlpack frombuffer fromfile fromiter fromstring load save savez
    """,
    "The shape of its result depends on the data.": "numpy: trim_zeros",
    "It runs only on a GPU.": "nn: scaled_dot_general scaled_matmul",
}

# Each has hundreds or thousands of equations. They run only if the variable SWEEP_SLOW is set.
SLOW = """
    random: binomial multinomial
    scipy.linalg: eigh_tridiagonal funm
    scipy.optimize: minimize
    scipy.sparse.linalg: gmres
    scipy.special: beta betaincinv betaln exp1 expi expn factorial gamma gammainccinv gammaincinv
        hyp1f1 hyp2f1 jn kn ndtri_exp poch sici yn
    scipy.stats.beta: logpdf pdf
    scipy.stats.betabinom: logpmf pmf
    scipy.stats.nbinom: logpmf pmf
    scipy.stats.t: logpdf pdf
    scipy.stats.truncnorm: cdf isf logcdf logpdf logsf pdf ppf sf
"""
