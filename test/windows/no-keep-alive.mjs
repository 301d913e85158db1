// Wine 8 lacks the socket option TCP_KEEPIDLE, so every fetch would fail as it connects.
import { Socket } from 'node:net'

Socket.prototype.setKeepAlive = function () {
  return this
}
