// The village as the moon sees it, drawn once, for shadows.
varying vec2 uv;

#ifdef VERTEX
uniform mat4 p3d_ModelViewProjectionMatrix;
attribute vec4 p3d_Vertex, p3d_MultiTexCoord0;

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    uv = p3d_MultiTexCoord0.xy;
}

#else
uniform sampler2D p3d_Texture0;

void main() {
    if (texture2D(p3d_Texture0, uv).a < 0.42) discard;
    gl_FragColor = vec4(1.0);
}
#endif
