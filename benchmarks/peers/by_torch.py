"""PyTorch's flash attention, and a kernel sum by `torch.compile`, which needs a C++ compiler."""

import torch
from torch.nn.functional import scaled_dot_product_attention


def _causal(q, k, v):
    return scaled_dot_product_attention(q[None], k[None], v[None], is_causal=True)[0]


def attention(*qkv):
    return _causal(*map(torch.from_numpy, qkv)).numpy()


def attention_grad(*qkv):
    qkv = [torch.from_numpy(x).requires_grad_() for x in qkv]
    loss = _causal(*qkv).square().sum()
    return loss.detach().numpy(), tuple(x.numpy() for x in torch.autograd.grad(loss, qkv))


@torch.compile
def _gaussian_product(x, y, weights):
    squared = sum((a[:, None] - b) ** 2 for a, b in zip(x.unbind(), y.unbind()))
    return (torch.exp(-squared / 2) * weights).sum(1)


def kernel_matvec(x, y, weights):
    return _gaussian_product(*map(torch.from_numpy, (x.T.copy(), y.T.copy(), weights))).numpy()
